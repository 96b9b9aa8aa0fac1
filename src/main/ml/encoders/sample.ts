// Model-written text of the kinds that Assay reads. An encoder's activations on it set the scales of its int8 layers.
export const CALIBRATION_TEXT =
  'Early mobilisation after hip fracture: a randomised controlled trial. BACKGROUND: Bed rest raises the risk of venous ' +
  'thromboembolism (VTE) in older adults. METHODS: We assigned 412 patients at 9 hospitals to physiotherapy within 24 h or ' +
  'to usual care. RESULTS: Mortality at 30 days was 4.2% vs. 6.8% (HR 0.61, 95% CI 0.40-0.93; P = 0.02). In mice, IL-6 ' +
  'expression fell in muscle cells. A 58-year-old woman presented with fever, night sweats and a productive cough. She ' +
  'denies chest pain! PMH: type 2 diabetes, hypertension; takes metformin 500 mg b.i.d. CT showed a cavity in the right ' +
  'upper lobe, and a biopsy was negative for carcinoma. Should she be isolated? We review what is known, and discuss policy.';

/** Disjoint from `CALIBRATION_TEXT`, so that they give an unbiased measure of the int8 error. */
export const CHECK_TEXTS = [
  'Seen in clinic with two weeks of low back pain after lifting. No weakness or numbness. Advised ibuprofen and exercise.',
  'Gene therapy for retinal disease has advanced quickly. This article describes viral vectors, the results of phase 1 ' +
    'studies in children, and the ethical questions that remain for regulators and families.',
];
