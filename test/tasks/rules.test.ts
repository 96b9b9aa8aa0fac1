import { describe, expect, it } from 'vitest';
import { createRules } from '../../src/main/tasks/rules.ts';
import { type Settings, settingsSchema } from '../../src/shared/settings.ts';
import type { Label } from '../../src/shared/task.ts';

const createLabel = (id: string, codes: string[], phrases: string[] = []): Label => ({ id, name: id, codes, phrases });
const tbLabels = [createLabel('TB', ['A15-A19']), createLabel('Non-TB', ['J00-J99'])];

function createTestRules(type, labels: Label[], settings: Partial<Settings> = {}) {
  return createRules({ template: type, type, labels, settings: settingsSchema.parse(settings) });
}

function applyRules(text: string, ...task: Parameters<typeof createTestRules>) {
  return createTestRules(...task).apply({ text, date: null });
}

// Fictional, model-written notes.
const tbNotes = {
  TB: [
    'Known asthmatic. Sputum GeneXpert came back positive, rifampicin sensitive.',
    'Cough for two months. Sputum AFB ++. To chest clinic.',
    'Bronchial washings: acid-fast bacilli seen. Isolated.',
    'Week 5 of HRZE, no rash, liver tests normal.',
    'Suspected TB. Node biopsy shows caseating granulomas.',
    'Back pain and a gibbus: Pott’s disease of T9.',
    'Smear-negative pulmonary tuberculosis, treated on clinical grounds.',
    'Miliary TB. No evidence of TB meningitis on lumbar puncture.',
    'Treated for latent TB in 2011. Now has reactivation tuberculosis of the right apex.',
    'Not pneumonia after all: the culture has grown Mycobacterium tuberculosis.',
    'Ileocaecal tuberculosis rather than Crohn’s disease.',
    'Father died of lung cancer. She has TB lymphadenitis.',
    'XDR-TB, culture negative since March, continues bedaquiline.',
    'Pulmonary TB, smear negative, culture pending.',
    'Drug-induced hepatitis on day 20 of treatment for pulmonary TB.',
    'Defaulted from TB treatment after two months and is smear positive again.',
    'TB was suspected and later confirmed by culture.',
    'HIV negative man with tuberculous pleural effusion.',
    'Urine LAM positive, CD4 22.',
    'M. tuberculosis: DETECTED\nRIF resistance: not detected',
    'Initially treated as pneumonia without improvement, then diagnosed with TB.',
    'Contact of her uncle, she has now developed active TB herself.',
    'Tuberculosis pulmonar bacilífera, sin derrame.',
  ],
  'Non-TB': [
    'Pneumonia of the left base. TB ruled out.',
    'Admitted as pulmonary TB. Tuberculosis was later excluded. Aspiration pneumonia.',
    'Bronchiectasis. AFB smear positive; culture grew M. kansasii.',
    'Post-TB bronchiectasis with haemoptysis.',
    'Asthma. QuantiFERON-TB Gold positive before starting a biologic.',
    'TB skin test positive. Acute pharyngitis.',
    'Influenza A. Xpert flu positive.',
    'COPD exacerbation. TB: 14 umol/L, ALT 30.',
    'Emphysema. Completed ATT in 2009.',
    'Lobar pneumonia. TB is unlikely; sputum sent for AFB.',
    'Works on a TB ward. Allergic rhinitis.',
    'Acute bronchitis. Low suspicion for TB.',
    'Pneumothorax. Old healed tuberculosis at both apices.',
    'Empyema; pleural fluid negative for TB and malignancy.',
    'Pneumonia. Three sputum samples showed no acid-fast bacilli. TB PCR was negative.',
    'Viral URTI. Denies TB exposure, travel or weight loss.',
    'Asthma. Treated for TB as a young man.',
    'Pneumonia. TB risk factors: none. Sputum for TB culture.',
    'Pulmonary fibrosis. Changes in keeping with previous TB.',
    'Tonsillitis. He is anxious about TB since his uncle had it.',
    'Lung abscess, not tuberculous.',
    'Pneumonia. Cavitation raised the possibility of TB, but cultures for TB were negative.',
  ],
  '': [
    'Mother had TB. Here for a sprained ankle.',
    'Latent TB, on isoniazid for six months.',
    'Pre-biologic TB screen: negative. Psoriasis.',
    'Tuberculin test placed on the left forearm.',
    'Ripe cervix at term.',
    'BCG given to protect against tuberculosis.',
    'LTBI. Completed TB preventive treatment.',
    'Household TB contact, well, with a normal film.',
  ],
};

describe.each(Object.entries(tbNotes))('the tb task suggests %j', (expected, notes) => {
  const rules = createTestRules('choice', tbLabels, { ruleChoice: 'first-label' });
  it.each(notes)('for %j', (text) => expect(rules.apply({ text, date: null }).labels.join()).toBe(expected));
});

it('shows every mention, with its code, similarity and reason', () => {
  const { evidence } = applyRules('Bronchiectasys. No tuberculosis. Gout.', 'choice', tbLabels);
  expect(evidence).toMatchObject([
    {
      label: 'Non-TB',
      start: 0,
      end: 14,
      status: 'present',
      match: { code: 'J47.9', similarity: expect.closeTo(13 / 14) },
    },
    { label: 'TB', status: 'negated', reason: 'negated by “No”' },
    { label: null, match: { code: 'M10.9' } },
  ]);
});

it('resolves a note with two labels by ruleChoice, and scores them to sum to at most 1', () => {
  const text = 'Asthma and pneumonia. Tuberculosis.';
  expect(applyRules(text, 'choice', tbLabels, { ruleChoice: 'first-label' }).labels).toEqual(['TB']);
  const { labels, scores } = applyRules(text, 'choice', tbLabels);
  expect(labels).toEqual(['Non-TB']);
  expect(scores['Non-TB']).toBeGreaterThan(scores.TB);
  expect(scores['Non-TB'] + scores.TB).toBeLessThanOrEqual(1);
  expect(applyRules(text, 'choices', tbLabels).labels).toEqual(['TB', 'Non-TB']);
});

it('counts uncertain and past disease only with inpatient and countPast', () => {
  expect(applyRules('Possible tuberculosis.', 'choice', tbLabels).labels).toEqual([]);
  expect(applyRules('Possible tuberculosis.', 'choice', tbLabels, { inpatient: true }).labels).toEqual(['TB']);
  expect(applyRules('Tuberculosis in 1990.', 'choice', tbLabels).labels).toEqual([]);
  expect(applyRules('Tuberculosis in 1990.', 'choice', tbLabels, { countPast: true }).labels).toEqual(['TB']);
});

it('reads a project’s own phrases, and their status', () => {
  const labels = [createLabel('__proto__', [], ['bed rail']), createLabel('Escort', [], ['needs an escort'])];
  const { labels: suggested, scores } = applyRules('No bed rail. Needs an ESCORT.', 'choices', labels);
  expect(suggested).toEqual(['Escort']);
  expect(Object.keys(scores)).toEqual(['__proto__', 'Escort']);
});

it('has no opinion when nothing maps to a label', () => {
  expect(createTestRules('choice', [createLabel('A', [])]).assignsLabels).toBe(false);
  expect(applyRules('Gout.', 'choice', [createLabel('A', [])])).toMatchObject({
    labels: [],
    scores: {},
    evidence: [{ label: null }],
  });
});

it('gives a coding task the present codes in the note’s order', () => {
  expect(applyRules('Gout and essential hypertension. No asthma.', 'codes', []).labels).toEqual(['M10.9', 'I10']);
});

it('changes its key with the mapping and the settings, but not with a name', () => {
  const { key } = createTestRules('choice', tbLabels);
  expect(
    createTestRules(
      'choice',
      tbLabels.map((label) => ({ ...label, name: `${label.name}!` })),
    ).key,
  ).toBe(key);
  expect(createTestRules('choice', [createLabel('TB', ['A15']), tbLabels[1]]).key).not.toBe(key);
  expect(createTestRules('choice', tbLabels, { similarity: 0.9 }).key).not.toBe(key);
});
