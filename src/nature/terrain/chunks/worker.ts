import { parentPort } from '../../../files/worker/parent.ts';
import type { Heights } from '../heights.ts';
import { withNews } from '../news.ts';
import { buildChunk } from './build.ts';
import type { FromWorker, ToWorker } from './protocol.ts';

const port = parentPort<FromWorker, ToWorker>();
let heights: Heights;

port.listen(({ floor, places, ...news }) => {
  heights = withNews(heights, news);
  const chunks = places.map((place) => buildChunk(heights, place, floor));
  const arrays = chunks.flatMap(({ mesh, occluder }) => [...Object.values(mesh), occluder]).filter(ArrayBuffer.isView);
  port.send(
    chunks,
    arrays.map(({ buffer }) => buffer as ArrayBuffer),
  );
});
