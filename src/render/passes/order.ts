import type { Pass } from '../extensions.ts';

export const SCENE: Pass = { name: 'scene' };
export const OUTPUT: Pass = { name: 'output' };

/** Places each pass beside the one that it names, between `scene` and `output`. `lost` hears of unknown names. */
export function orderPasses(added: readonly Pass[], lost: (pass: Pass) => void): Pass[] {
  const ordered = [SCENE, OUTPUT];
  const waiting = [...added];
  const anchorOf = ({ before, after }: Pass): number =>
    ordered.findIndex(({ name }) => name === (after ?? before ?? OUTPUT.name));
  while (waiting.length > 0) {
    const [pass] = waiting.splice(
      Math.max(
        0,
        waiting.findIndex((candidate) => anchorOf(candidate) >= 0),
      ),
      1,
    );
    const anchor = anchorOf(pass);
    const place = anchor + (pass.after === undefined ? 0 : 1);
    const fits = anchor >= 0 && place > 0 && place < ordered.length;
    if (!fits) lost(pass);
    ordered.splice(fits ? place : ordered.length - 1, 0, pass);
  }
  return ordered;
}
