import { clipsOf, ModelInstance, type Node, play, type World } from '../../index.ts';

/** A script, a world file or a recording says for itself what plays. Bare models play their first clips. */
export function isArranged(formats: readonly string[]): boolean {
  return ['script', 'world', 'run'].some((format) => formats.includes(format));
}

/** The roots of the models that have clips. */
export function animatedModels(world: World): Node[] {
  return world.query(ModelInstance).filter((root) => clipsOf(root).length > 0);
}

/** `seconds` is how long they are to run for. One that ends just then shows its last pose, and not its first again. */
export function playFirstClips(world: World, seconds = Infinity): void {
  for (const root of animatedModels(world)) {
    const [first] = clipsOf(root);
    // Files hold times in single precision.
    play(root, first, { loop: seconds > first.duration * (1 + 1e-6) });
  }
}
