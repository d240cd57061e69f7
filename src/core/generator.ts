import type { Asset } from './asset.ts';
import { field, type Json } from './fields.ts';

/** A function that makes an asset from JSON arguments, and always the same one from the same. */
export type Generator<Args extends unknown[] = never, Made extends Asset = Asset> = ((...args: Args) => Made) & {
  readonly generatorName: string;
};

/** @internal How a generator made an asset. */
export interface Recipe {
  readonly generator: string;
  readonly args: readonly Json[];
  /** As it came out, before any edit. */
  readonly values: object;
}

const json = field.json();

function asJson(args: readonly unknown[]): readonly Json[] | undefined {
  const given = args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1);
  try {
    return json.parse(given as Json, 'args') as readonly Json[];
  } catch {
    return undefined;
  }
}

/** What it makes is saved as its name and arguments, once a plugin has added it at `Generators`. */
export function defineGenerator<Args extends unknown[], Made extends Asset>(
  name: string,
  make: (...args: Args) => Made,
): Generator<Args, Made> {
  const generate = (...given: Args): Made => {
    const asset = make(...given);
    const args = asJson(given);
    if (args) asset.recipe = { generator: name, args, values: asset.values };
    return asset;
  };
  return Object.assign(generate, { generatorName: name });
}
