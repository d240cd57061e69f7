import { Box3, Vector3 } from 'three';
import { coast, fall } from './flight.ts';
import { radiusOf } from './shapes.ts';
import { longestLife, STEP, type Stream } from './stream.ts';

/** The strongest that turbulence gets, for each unit of it. */
const TURBULENCE_PEAK = 3;
/** Pictures may be this many times as wide as they are high, and still be wholly inside. */
const WIDEST = 2;

/** A box that holds all that streams could ever draw, relative to where their node is. It needs no particle. */
export function reachOf(streams: readonly Stream[]): Box3 {
  const all = new Box3();
  const reaches = new Map<Stream | null, { box: Box3; speed: number }>();
  for (const stream of streams) {
    const { values, latest, acceleration, ground, parent, fields } = stream;
    const { scale, track, local } = ground;
    const { drag, turbulence, inherit } = values;
    const from = reaches.get(parent) ?? {
      box: new Box3(new Vector3(), new Vector3()),
      speed: local ? 0 : track.topSpeed,
    };
    const life = longestLife(values) + STEP;
    const start = Math.abs(values.speed) * (1 + values.speedVariation) * scale + Math.abs(inherit) * from.speed;
    // A bounce turns a fall any way.
    const unsteady = fields.reduce(
      (sum, field) => sum + field.mostFor(values),
      turbulence * scale * TURBULENCE_PEAK + stream.gustiness + (stream.collides ? acceleration.length() : 0),
    );
    const fallen = acceleration.clone().multiplyScalar(fall(drag, life));
    const box = from.box.clone().union(from.box.clone().translate(fallen));
    box.expandByScalar(
      radiusOf(values, stream.surface) * scale + start * coast(drag, life) + unsteady * fall(drag, life),
    );
    const speed = start + (acceleration.length() + unsteady) * coast(drag, life);
    reaches.set(stream, { box, speed });

    const growth = latest.overLife.reduce((most, { size }) => Math.max(most, size ?? 1), 1);
    const mesh = latest.draw === 'mesh' ? latest.geometry?.bounds : null;
    const extent = mesh ? Math.hypot(...mesh.min.map((low, axis) => Math.max(-low, mesh.max[axis]))) : WIDEST * 0.6;
    const size = latest.size * (1 + latest.sizeVariation) * growth * scale * extent;
    all.union(box.clone().expandByScalar(size + (latest.draw === 'streak' ? speed * latest.stretch : 0)));
  }
  return all;
}
