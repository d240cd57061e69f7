import type { Pass } from '../extensions.ts';

export const SCENE: Pass = { name: 'scene' };
export const OUTPUT: Pass = { name: 'output' };
/** They hold the places of the built-in passes, so that others can name one that is off. */
const RESERVED: readonly Pass[] = [{ name: 'ambientOcclusion' }, { name: 'bloom' }];

export interface Rearrangement {
  readonly order: readonly string[];
  readonly skip: readonly string[];
}

/** Places each pass beside the one that it names, between `scene` and `output`, and then rearranges them. */
export function orderPasses(
  added: readonly Pass[],
  { order, skip }: Rearrangement,
  warn: (message: string) => void,
): Pass[] {
  const builtIn = RESERVED.map((place) => added.find(({ name }) => name === place.name) ?? place);
  const passes = placed(
    builtIn,
    added.filter((pass) => !builtIn.includes(pass)),
    warn,
  );
  const movable = passes.slice(1, -1);
  for (const name of [...order, ...skip]) {
    if (name === SCENE.name || name === OUTPUT.name) warn(`pass "${name}" cannot be moved or skipped`);
    else if (!movable.some((pass) => pass.name === name)) warn(`PassOrder names "${name}", and there is no such pass`);
  }
  const moved = [...new Set(order)].flatMap((name) => movable.filter((pass) => pass.name === name));
  const arranged = movable.map((pass) => (order.includes(pass.name) ? (moved.shift() as Pass) : pass));
  return [SCENE, ...arranged.filter((pass) => !RESERVED.includes(pass) && !skip.includes(pass.name)), OUTPUT];
}

function placed(builtIn: readonly Pass[], added: readonly Pass[], warn: (message: string) => void): Pass[] {
  const ordered = [SCENE, ...builtIn, OUTPUT];
  const waiting = [...added];
  const anchorOf = ({ before, after }: Pass): number =>
    ordered.findIndex(({ name }) => name === (after ?? before ?? OUTPUT.name));
  while (waiting.length > 0) {
    const next = waiting.findIndex((candidate) => anchorOf(candidate) >= 0);
    const [pass] = waiting.splice(Math.max(0, next), 1);
    const anchor = anchorOf(pass);
    const place = anchor + (pass.after === undefined ? 0 : 1);
    const fits = anchor >= 0 && place > 0 && place < ordered.length;
    if (!fits) warn(`pass "${pass.name}" runs last, as it has no place beside "${pass.after ?? pass.before}"`);
    ordered.splice(fits ? place : ordered.length - 1, 0, pass);
  }
  return ordered;
}
