import { expect, test } from 'vitest';
import { readLabels, read } from './import-support.ts';

const TEXT = 'Inhaled saline for winter cough.\n\nMETHODS: Forty adults took part. RESULTS: Cough eased.';

const MEDLINE = `PMID- 00417
TI  - Inhaled saline for 
      winter cough.
AB  - METHODS: Forty adults took 
      part. RESULTS: Cough eased.
LID - 10.1000/saline [doi]
PT  - Journal Article
PT  - Randomized Controlled Trial

PMID- 418
TI  - A letter.
`;

const RIS = `TY  - JOUR
TI  - Inhaled saline for winter cough.
AB  - METHODS: Forty adults took part.
RESULTS: Cough eased.
DO  - 10.1000/saline
ID  - 1
N1  - ASReview_relevant
ER  - 

TY  - JOUR
T1  - A letter.
N1  - ASReview_irrelevant
ER  -
`;

const buildPubmedXml = (title: string, doctype = '') => `<?xml version="1.0"?>${doctype}
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>00417</PMID><Article><ArticleTitle>${title}</ArticleTitle>
<Abstract><AbstractText Label="METHODS">Forty adults took part.</AbstractText><AbstractText Label="RESULTS">Cough eased.</AbstractText></Abstract>
<PublicationTypeList><PublicationType>Journal Article</PublicationType><PublicationType>Randomized Controlled Trial</PublicationType></PublicationTypeList>
</Article><CommentsCorrectionsList><CommentsCorrections><PMID>9</PMID></CommentsCorrections></CommentsCorrectionsList></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="doi">10.1000/saline</ArticleId></ArticleIdList></PubmedData></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>418</PMID><Article><ArticleTitle/><VernacularTitle>A letter.</VernacularTitle></Article></MedlineCitation></PubmedArticle>
</PubmedArticleSet>`;

test.each([
  ['pubmed.nbib', MEDLINE.replaceAll('\n', '\r\n')],
  ['medline-named.ris', MEDLINE],
  ['pasted.txt', MEDLINE.replace('AB  - ', 'AB\u00a0\u00a0– ')],
  ['pubmed.xml', buildPubmedXml('Inhaled <i>saline</i> for winter cough.')],
])('%s gives a document for each record, with wrapped lines joined and identifiers kept', async (name, content) => {
  const metadata = {
    pmid: '00417',
    doi: '10.1000/saline',
    publication_types: 'Journal Article; Randomized Controlled Trial',
  };
  expect((await read(name, content)).records).toMatchObject([
    { id: '00417', text: TEXT, metadata },
    { id: '418', text: 'A letter.' },
  ]);
});

test('RIS is read by content, with ASReview’s notes as labels', async () => {
  expect((await read('search.txt', RIS)).texts).toEqual([TEXT, 'A letter.']);
  expect(await readLabels('search.txt', RIS)).toEqual([['included'], ['excluded']]);
});

test('free text between RIS records is named, and every record is imported', async () => {
  const { texts, problems } = await read(
    'ovid.ris',
    `1.\n${RIS.replace('ER  - \n', 'ER  - \nLink to the full text\n')}`,
  );
  expect(texts).toEqual([TEXT, 'A letter.']);
  expect(problems).toEqual(['skipped ovid.ris, line 1', 'skipped ovid.ris, line 10']);
});

test('two libraries that both number their records from 1 do not share an id', async () => {
  const [one, other] = await Promise.all([read('a.ris', RIS), read('b.ris', RIS.replace('winter', 'summer'))]);
  expect(one.ids[0]).not.toBe(other.ids[0]);
});

test('EndNote’s tagged format is imported, though it is named .ris', async () => {
  const content = '%0 Journal Article\n%T Café cough\n%X It eased.\n%K cough\ncoffee\n\n%0 Book\n%T Lungs\n';
  expect((await read('library.ris', content)).records).toMatchObject([
    { text: 'Café cough\n\nIt eased.', metadata: { keywords: 'cough; coffee' } },
    { text: 'Lungs' },
  ]);
});

test.each(['<!ENTITY word "saline">', '<!ENTITY word SYSTEM "word.txt">'])(
  'an XML entity is never expanded or fetched: %s',
  async (entity) => {
    await expect(
      read('pubmed.xml', buildPubmedXml('&word;', `<!DOCTYPE PubmedArticleSet [${entity}]>`)),
    ).rejects.toThrow(/line 2: it uses an XML entity/);
  },
);
