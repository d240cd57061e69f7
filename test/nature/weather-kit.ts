// Runs in the page: records the weather's sounds.
import * as nature from 'cyclorama/nature';
import * as studio from '../audio/studio.ts';

export * from 'cyclorama/nature';
export * from '../audio/studio.ts';

export const hear = (seconds, values, build = () => {}) =>
  studio.record(seconds, async (parts) => {
    await parts.engine.use(nature.nature());
    parts.world.spawn({}, nature.Weather(values));
    return build({ ...parts, weathers: parts.engine.get(nature.Weathers) });
  });
