declare module 'wink-lemmatizer' {
  const lemmatiser: Record<'noun' | 'verb', (word: string) => string>;
  export default lemmatiser;
}
