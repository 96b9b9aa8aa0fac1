import { describe, expect, it } from 'vitest';
import { isRuledOut, readStatus } from '../../src/main/nlp/status.ts';
import { tokeniseText } from '../../src/main/nlp/tokens.ts';

/** Returns the status of the words between « and ». */
function readMarkedStatus(marked: string, isChronic = false) {
  const tokens = tokeniseText(marked.replace(/[«»]/g, ''));
  const first = tokens.starts.indexOf(marked.indexOf('«'));
  const last = tokens.ends.indexOf(marked.indexOf('»') - 1);
  return readStatus(tokens)(first, last, isChronic);
}

const examples = {
  present: [
    'No fever, but she has «pneumonia».',
    'No fever. «Pneumonia».',
    'Afebrile with no rash, treated for «otitis media».',
    'No cough and has «asthma».',
    'No known allergies, «hypertension», gout.',
    'No improvement in his «eczema».',
    'Wound (no pus) with «cellulitis».',
    'Smear-negative «tuberculosis».',
    '«Tuberculosis», HIV negative.',
    '«Pneumonia» with blood cultures negative.',
    'Negative for influenza, positive for «RSV».',
    'Embolism was excluded and «pneumonia» treated.',
    'A three-day history of «cough».',
    'History of gout, who presents with «cellulitis».',
    'Brought in by her mother with «croup».',
    'Mother says the child has «croup».',
    'A 40-year-old «asthmatic».',
    'Culture for «tuberculosis» was positive.',
    '«Diabetes without complications».',
    '«Gout»: no flares this year.',
    '«Tuberculosis» found in 2024, still on treatment.',
    'Family history:\nMother: stroke\n\nShe has «migraine».',
    'PMH: gout. Presents with «cellulitis».',
    'PMH: asthma, gout. Smear-positive «tuberculosis».',
    'Daughter reports «confusion».',
    'Donor site «infection».',
    'Old healed «TB», now reactivated.',
    'No meds for «diabetes».',
    'Denies improvement in «back pain».',
    'Father with diabetes brought him in for «otitis».',
    'Past medical history:\n- gout\nAssessment:\n- «cellulitis»',
    'Sin fiebre, pero con «neumonía».',
  ],
  negated: [
    'No fever, cough or «wheeze».',
    'No fever, «cough», wheeze.',
    'Denies chest pain, «palpitations».',
    'Denies: «nausea».',
    'She doesn’t have «asthma».',
    'I do not think that he has «asthma».',
    'We do not believe this is «gout».',
    'No «history of smoking».',
    'No known «allergies».',
    '«Stroke» and migraine were both ruled out.',
    'CT excluded «embolism».',
    'Normal films exclude a «fracture».',
    '«Embolism» excluded by CT.',
    '«Asthma»: no',
    '«Malaria» -ve',
    'Cough (+), «fever» (-)',
    'Latent «TB».',
    'The film that was taken this morning shows no sign at all of\n«pneumonia».',
    'No presenta fiebre ni «disnea».',
  ],
  uncertain: [
    '?«appendicitis»',
    '«Appendicitis»? Surgeons to see.',
    'R/O «sepsis».',
    '«Sepsis» cannot be ruled out.',
    '«Sepsis» has not been excluded.',
    'No fever, likely «migraine».',
    '«Asthma» vs heart failure.',
    'Differential diagnosis:\n1. Lymphoma\n2. «Sarcoidosis»',
    'Sospecha de «neumonía».',
  ],
  historical: [
    'Completed «TB» treatment in March.',
    'Completed 6 months of «TB» treatment.',
    'PMH: Appendicitis. «Pneumonia». Gout.',
    'History of gout, «pneumonia» and falls.',
    '«Pneumonia» in 2015.',
    '«Pneumonia» (resolved).',
    '«Measles» as a child.',
    'PAST MEDICAL HISTORY\n- gout\n- «pneumonia»',
  ],
  hypothetical: [
    'Come back if she has «fever».',
    'At risk of «falls».',
    '«Influenza» vaccine given.',
    'Screening for «diabetes».',
    'Seen in the «TB» clinic.',
  ],
  'other-person': [
    'Daughter found to have «TB».',
    'Her twin has «asthma».',
    'Her aunt has «lupus».',
    'Father: «stroke».',
    'Upset by her mother’s «dementia».',
    'Family history of gout and «diabetes».',
    '«Breast cancer» in her sister.',
    'Lives with his wife who has «dementia».',
    'Close contact with a case of «measles».',
    'FH:\nMother: stroke\nUncle: gout, «asthma»',
  ],
};

describe.each(Object.entries(examples))('%s', (status, sentences) => {
  it.each(sentences)('%j', (sentence) => expect(readMarkedStatus(sentence).status).toBe(status));
});

it('keeps a chronic condition present in a history, unless it has ended', () => {
  expect(readMarkedStatus('History of «asthma».', true).status).toBe('present');
  expect(readMarkedStatus('PMH: «asthma»', true).status).toBe('present');
  expect(readMarkedStatus('«Asthma» in childhood.', true).status).toBe('historical');
});

it('quotes the cue or heading as the reason', () => {
  expect(readMarkedStatus('No evidence of «gout».').reason).toBe('negated by “No evidence of”');
  expect(readMarkedStatus('Differential:\n«gout»').reason).toBe('under the heading “Differential”');
});

it('distinguishes a ruled-out diagnosis from a negated one', () => {
  expect(isRuledOut(readMarkedStatus('«Gout» was later ruled out.'))).toBe(true);
  expect(isRuledOut(readMarkedStatus('No «gout».'))).toBe(false);
});
