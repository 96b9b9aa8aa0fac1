import { extractText, getDocumentProxy } from 'unpdf';
import { UserError } from '../../../shared/errors.ts';
import { readAllBytes } from '../sources.ts';
import { createDocumentPart } from './plain-text.ts';
import type { ReaderInput, RecordPart } from './reader.ts';

export async function extractPdfText(bytes: Uint8Array): Promise<string> {
  // PDF.js prints its warnings to the console, where they could quote the note.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    return (await extractText(pdf)).text.join('\n\n').trim();
  } finally {
    await pdf.loadingTask.destroy();
  }
}

export function read({ source }: ReaderInput): RecordPart[] {
  const text = async (): Promise<string> => {
    try {
      return await extractPdfText(await readAllBytes(source));
    } catch (error) {
      if ((error as Error).name !== 'PasswordException') throw error;
      throw new UserError(`${source.name} is protected by a password. Save a copy without one.`);
    }
  };
  return [createDocumentPart(source, text, 'it has no text. If it is a scan, run text recognition on it first.')];
}
