<script lang="ts">
  interface Props {
    label: string;
    /** A fraction from 0 to 1, as are `min` and `max`. */
    value: number;
    min?: number;
    max?: number;
    /** Called only with a value from `min` to `max`. */
    onchange: (value: number) => void;
  }

  const { label, value, min = 0, max = 1, onchange }: Props = $props();
  const toPercent = (fraction: number): number => Math.round(fraction * 10_000) / 100;
</script>

<label class="row">
  <input
    type="number"
    step="any"
    required
    min={toPercent(min)}
    max={toPercent(max)}
    value={toPercent(value)}
    onchange={({ currentTarget: field }) => field.reportValidity() && onchange(field.valueAsNumber / 100)}
    onblur={({ currentTarget: field }) => field.validity.valid || (field.valueAsNumber = toPercent(value))}
  />
  % {label}
</label>
