import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { messageOf } from '../../core/errors.ts';
import { largeBuffers, parentPort } from '../../files/worker/parent.ts';
import type { FromWorker, ToWorker } from './protocol.ts';
import { buildLevels } from './simplify.ts';

const port = parentPort<FromWorker, ToWorker>();
port.listen(async (meshes) => {
  await MeshoptSimplifier.ready;
  const results = meshes.map((mesh) => {
    try {
      return buildLevels(mesh);
    } catch (error) {
      return messageOf(error);
    }
  });
  const made = results.flatMap((levels) => (typeof levels === 'string' ? [] : levels.map(({ mesh }) => mesh)));
  port.send(results, largeBuffers(made));
});
