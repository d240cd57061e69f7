import { areRising, Curve, type Extension, Segment } from '../curves/curve.ts';
import type { Element } from '../xml.ts';
import type { ColladaDocument } from './document.ts';

const EXTENSIONS = new Map<string | undefined, Extension>([
  ['GRADIENT', 'slope'],
  ['CYCLE', 'repeat'],
  ['OSCILLATE', 'mirror'],
  ['CYCLE_RELATIVE', 'accumulate'],
]);

/** Far past any list of morph weights. */
const WIDEST_OUTPUT = 10_000;

/** A curve for each number of a sampler's output. */
export function readSampler(sampler: Element, animation: Element, document: ColladaDocument): Curve[] {
  const numbers = (semantic: string) =>
    document.inputTable(sampler, semantic, animation)?.values ?? new Float64Array(0);
  const [times, output, arriving, leaving] = ['INPUT', 'OUTPUT', 'IN_TANGENT', 'OUT_TANGENT'].map(numbers);
  if (times.length === 0 || output.length === 0) return [];
  const width = output.length / times.length;
  if (!Number.isInteger(width)) throw document.fault(sampler, `has ${output.length} values for ${times.length} times`);
  if (!areRising(times)) throw document.fault(sampler, 'has times that are not in order');
  if (width > WIDEST_OUTPUT) throw document.fault(sampler, `has ${width} values for each time`);
  // Each key may have a value and four numbers for its handles.
  document.spend(output.length * 5, sampler);
  const kinds = document.inputWords(sampler, 'INTERPOLATION', animation);
  // A tangent is a time and a value, or in older files only a value.
  const pair = arriving.length === leaving.length ? arriving.length / output.length : 0;

  return Array.from({ length: width }, (_, part) => {
    const values = times.map((_, key) => output[key * width + part]);
    const curve = new Curve(times, values);
    curve.before = EXTENSIONS.get(sampler.attributes.pre_behavior) ?? 'constant';
    curve.after = EXTENSIONS.get(sampler.attributes.post_behavior) ?? 'constant';
    for (let key = 0; key + 1 < times.length; key++) {
      const kind = kinds[key] ?? kinds[0];
      if (kind === 'STEP') curve.segments[key] = Segment.hold;
      if ((kind !== 'BEZIER' && kind !== 'HERMITE') || (pair !== 1 && pair !== 2)) continue;
      const [from, to] = [(key * width + part) * pair, ((key + 1) * width + part) * pair];
      const [out, into] = [leaving[from + pair - 1], arriving[to + pair - 1]];
      const span = times[key + 1] - times[key];
      if (kind === 'HERMITE') curve.setHandles(key, values[key] + out / 3, values[key + 1] - into / 3);
      else if (pair === 1) curve.setHandles(key, out, into);
      else
        curve.setHandles(key, out, into, (leaving[from] - times[key]) / span, (times[key + 1] - arriving[to]) / span);
    }
    return curve;
  });
}
