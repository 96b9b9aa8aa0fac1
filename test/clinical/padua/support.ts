import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const notes = readFileSync(join(import.meta.dirname, 'notes.txt'), 'utf8')
  .split(/^== /m)
  .slice(1)
  .map((block, index) => {
    const [heading, ...lines] = block.trim().split('\n');
    const [date, ...labels] = heading.split(' ');
    return { id: `note-${index + 1}`, text: lines.join('\n'), date: date === '-' ? null : date, labels };
  });
