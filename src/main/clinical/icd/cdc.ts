import { UserError } from '../../../shared/errors.ts';
import { getChildText, parseXml, type XmlFile } from '../../nlp/xml.ts';
import { readAlphabetic } from './cdc/alphabetic.ts';
import { readTabular } from './cdc/tabular.ts';
import type { TerminologyRelease, TerminologySource } from './terminology.ts';

const CREDIT =
  'ICD-10-CM is published by the National Center for Health Statistics, Centers for Disease Control and Prevention ' +
  '(CDC), and is available from CDC at no charge. CDC does not endorse Assay.';

/** A fiscal year starts on 1 October of the previous year. Only `fileName` identifies the 1 April update. */
function buildRelease(fileName: string, year: number): TerminologyRelease {
  const validFrom = /april|apr[-_ ]?\d/i.test(fileName) ? `${year}-04-01` : `${year - 1}-10-01`;
  return {
    name: `ICD-10-CM ${validFrom.slice(0, 7)}`,
    system: 'ICD-10-CM',
    validFrom,
    validTo: `${year}-09-30`,
    credit: CREDIT,
  };
}

/** Reads one CDC release: its Tabular List and any indexes and tables. Other XML files are ignored. */
export function readCdc(files: XmlFile[]): TerminologySource {
  const documents = files.map((file) => ({ name: file.name, root: parseXml(file) }));
  const tabulars = documents.filter(({ root }) => root.name === 'ICD10CM.tabular');
  if (tabulars.length !== 1) {
    const names = (tabulars.length > 0 ? tabulars : files).map(({ name }) => name).join(', ');
    throw new UserError(
      tabulars.length > 0
        ? `${names} are each a Tabular List. Install one release at a time.`
        : `There is no Tabular List in ${names}. Add the release's tabular XML file.`,
    );
  }
  const [{ name, root }] = tabulars;
  const year = /\d{4}/.exec(getChildText(root, 'version'));
  const entries = readTabular(root);
  if (!year || entries.length === 0) {
    throw new UserError(`${name} has no ${year ? 'codes' : 'version year'}. Use the Tabular List as CDC publishes it.`);
  }
  const index = documents.flatMap(({ root }) => (root.name === 'ICD10CM.index' ? readAlphabetic(root) : []));
  return { release: buildRelease(name, Number(year[0])), entries, index };
}
