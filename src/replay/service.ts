import { defineService, type Plugin, type Point } from '../core/plugin.ts';
import { Composites } from '../files/composite.ts';
import type { Player } from './player.ts';

export type Replay = Player;
/** `engine.get(Replay)`, once a recording has been loaded. */
export const Replay: Point<Player> = defineService('replay');

export const RUN_EXTENSION = '.run';

/** Opens recordings. Their player is fetched on first use. */
export const runFiles: Plugin = {
  name: 'run files',
  setup(context) {
    context.add(Composites, {
      name: 'run',
      extensions: [RUN_EXTENSION],
      onlyByName: true,
      recognizes: (head) => String.fromCharCode(...head.subarray(0, 8)) === 'CYCLORUN',
      open: async (file) => (await import('./replay.ts')).openRunFile(file),
    });
  },
};
