import { eecan } from './eecan.ts';
import type { Network } from './network.ts';
import { textCnn } from './text-cnn.ts';
import { transformer } from './transformer.ts';

export const networks = {
  'text-cnn': textCnn,
  eecan,
  transformer,
} satisfies Record<string, Network>;

export type NetworkName = keyof typeof networks;

export const networkNames = Object.keys(networks) as NetworkName[];

export function isNetwork(name: string): name is NetworkName {
  return Object.hasOwn(networks, name);
}

export function getNetwork(name: NetworkName): Network {
  return networks[name];
}
