import { basename, join } from 'node:path';
import type { Scene } from '../cli/scenes.ts';
import { homeOfScenes } from '../cli/scenes.ts';
import { stampOf } from '../cli/server/watcher.ts';
import { CycloramaError, messageOf } from '../core/errors.ts';
import type { Engine } from '../index.ts';
import { Commands, NetEvents } from '../net/commands.ts';
import { Net } from '../net/service.ts';
import { save } from '../saving/index.ts';

/**
 * Lets a host write the room's world beside its scene. The scene itself is never replaced, since the room's stored changes
 * are laid over it at each start. For the same reason a folder gets a zip: a world file there would take its place.
 */
export function offerSaving(engine: Engine, scene: Scene, room: string): void {
  const net = engine.get(Net);
  const { folder, stem } = homeOfScenes([scene]);
  const path = join(folder, `${stem}-${room}${scene.kind === 'folder' ? '.zip' : '.world.json'}`);
  let written = 'missing';
  let turn = Promise.resolve();
  const write = async (replace: boolean): Promise<void> => {
    const approve = async (): Promise<void> => {
      if (replace || ['missing', written].includes(await stampOf(path))) return;
      throw new CycloramaError('file-taken', 'it is there already', { remedy: 'Replace it, or move it away.' });
    };
    await save(engine, path, { approve });
    written = await stampOf(path);
  };
  net.handle(Commands.save, ({ replace }, to) => {
    const tell = (outcome: { taken?: boolean; problem?: string }): void => {
      if (!engine.disposed) net.send(NetEvents.saved, { file: basename(path), ...outcome }, { to });
    };
    turn = turn
      .then(() => write(replace))
      .then(
        () => tell({}),
        (error) => tell({ taken: error?.code === 'file-taken', problem: error?.problem ?? messageOf(error) }),
      );
  });
}
