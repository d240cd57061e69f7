import type { Vec3 } from '../core/math.ts';
import type { SkyEngine } from './sky/conditions.ts';

/** Where the observer is, in the world. All of its eyes and walls have the same. */
export function headOf({ observer }: Pick<SkyEngine, 'observer'>): Vec3 {
  const pose = observer.camera?.alive ? observer.camera.drawnMatrix : null;
  return observer.display?.head() ?? (pose ? [pose[12], pose[13], pose[14]] : [0, 0, 0]);
}
