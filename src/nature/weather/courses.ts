import type { CoreEngine } from '../../core/engine.ts';
import type { Node } from '../../core/node.ts';
import { latestIn } from '../../scene/wind.ts';
import { Weather, type WeatherValues } from './components.ts';
import { Course } from './course.ts';

const known = new WeakMap<Node, WeakMap<WeatherValues, Course>>();

/** The same object until its component changes. `drawn` applies private overrides. */
export function courseIn(
  { world, random }: Pick<CoreEngine, 'world' | 'random'>,
  sector: Node | null,
  drawn: boolean,
): Course | null {
  const node = latestIn(world, Weather, sector, drawn);
  const values = drawn ? node?.drawn(Weather) : node?.get(Weather);
  if (!node || !values) return null;
  const courses = known.get(node) ?? new WeakMap<WeatherValues, Course>();
  let course = courses.get(values);
  if (course?.seed !== random.seed) {
    course = new Course(node, values, random.seed);
    known.set(node, courses.set(values, course));
  }
  return course;
}
