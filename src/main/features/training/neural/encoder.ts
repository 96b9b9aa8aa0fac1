// The encoder that a network fine-tunes.
import { UserError } from '../../../../shared/errors.ts';
import { formatCount } from '../../../../shared/format.ts';
import { readCatalogue } from '../../../ml/encoders/catalogue.ts';
import { type Checkpoint, readCheckpoint } from '../../../ml/encoders/checkpoint.ts';
import { readConfig, countWeights } from '../../../ml/encoders/checkpoint/config.ts';
import { readTokenizer } from '../../../ml/encoders/checkpoint/tokenizer-data.ts';
import { toEncoderError } from '../../../ml/encoders/files.ts';
import type { EncoderMetadata } from '../../../ml/encoders/frozen.ts';
import { findEncoder, type InstalledEncoder, listEncoders } from '../../../ml/encoders/installed.ts';
import type { Connection } from '../../../storage/connection.ts';
import { readSettings } from '../../../storage/task.ts';
import { MAX_MODEL_BYTES } from '../../../tasks/model-file.ts';
import { selectWording } from '../../../user-interface.ts';

/** A stored weight takes 2 bytes before base64 encoding. The remainder is reserved for the tokenizer. */
const MAX_WEIGHTS = Math.floor(MAX_MODEL_BYTES / 2.8e6) * 1e6;

/** Returns the encoder called `name`, or else the project's, or else the only trainable one that is installed. */
export function selectEncoder(project: Connection, name: string | undefined): InstalledEncoder {
  const usable = listEncoders().filter(({ trainable }) => trainable);
  const projectEncoder = usable.find((encoder) => encoder.name === readSettings(project).encoder);
  const encoder =
    name === undefined ? (projectEncoder ?? (usable.length === 1 ? usable[0] : undefined)) : findEncoder(name);
  if (!encoder) {
    const option = selectWording({ commandLine: ' with --encoder', window: '' });
    const installation = selectWording({
      commandLine: `with \`assay models add ${readCatalogue()[0].name}\``,
      window: 'in Settings',
    });
    throw new UserError(
      usable.length
        ? `Choose an encoder${option}: ${usable.map((candidate) => candidate.name).join(', ')}.`
        : `A transformer needs an encoder. Add one ${installation}.`,
    );
  }
  if (encoder.problem) throw new UserError(encoder.problem);
  if (!encoder.trainable) {
    throw new UserError(
      `${encoder.name} is an ONNX model, which cannot be fine-tuned. Add a BERT, ELECTRA or ALBERT checkpoint.`,
    );
  }
  return encoder;
}

export function readEncoderMetadata({ name, folder: directory }: InstalledEncoder): EncoderMetadata {
  try {
    const config = readConfig(directory);
    if (countWeights(config) > MAX_WEIGHTS) {
      throw new UserError(
        `a trained model can hold ${formatCount(MAX_WEIGHTS)} weights, and it has ${formatCount(countWeights(config))}.`,
      );
    }
    return { config, tokenizer: readTokenizer(directory, config) };
  } catch (error) {
    throw toEncoderError(name, error);
  }
}

export function readPretrainedEncoder({ name, folder: directory }: InstalledEncoder): Promise<Checkpoint> {
  return readCheckpoint(directory).catch((error: unknown) => Promise.reject(toEncoderError(name, error)));
}
