const parseWordSet = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** English stop words. "Back", "down", "out" and "system" are omitted because they have clinical meanings. */
export const stopWords = parseWordSet(`
  a about above across after again all almost along already also always am among an and another any anyone anything are
  around as at be became because become becomes been before being below beside besides between beyond both by can could
  did do does doing done during each eg either else enough etc even ever every few for from further had has have having
  he hence her here hers herself him himself his how i ie if in indeed into is it its itself just many may me might more
  moreover most mostly much must my myself now of often on once one only onto or other others otherwise our ours
  ourselves over own per perhaps quite rather same several shall she should since so some something sometimes still such
  than that the their theirs them themselves then there thereby therefore these they this those through throughout thus
  to together too toward towards two under until up upon us very via was we well were what whatever when whenever where
  whereby wherein whether which while who whom whose why will with within would you your yours
  although but except however nevertheless though whereas yet
`);

/** In upper case these are not stop words: a leukaemia, aortic stenosis, ultrasound, the World Health Organization. */
export const abbreviations = parseWordSet('ALL AS US WHO');
