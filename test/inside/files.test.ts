import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { box, Cut, CutHandles, createEngine, Look, Mesh, raycast, sphere } from 'cyclorama';
import { handles } from 'cyclorama/handles';
import { expect, test } from 'vitest';
import { save } from '../../src/saving/save.ts';
import { folderWith } from '../support/command.ts';

test('a world file keeps cuts, their scope and looks, but no handle and no private override', async () => {
  const first = await createEngine({ plugins: [handles()] });
  const look = { xray: true, outline: [1, 0, 0], outlineWidth: 3, edges: true, priority: 2 };
  const scope = first.world.spawn({ name: 'case' }, Mesh({ geometry: box(2) }), Look(look));
  first.world.spawn({ parent: scope }, Mesh({ geometry: sphere(0.5) })).override(Look, { isolate: true });
  first.world.spawn({ position: [0, 0, 0.75] }, Cut({ scope }), CutHandles());
  first.step(0);
  const path = join(folderWith(), 'a.world.json');
  await save(first, path);
  expect(readFileSync(path, 'utf8')).not.toMatch(/isolate|slide/);

  const second = await createEngine({ plugins: [handles()] });
  await second.load(path);
  second.step(0);
  expect(second.world.find('case').get(Look)).toMatchObject(look);
  expect(second.world.find('slide +x+y').worldPosition).toEqual([0.5, 0.5, 0.75]);
  expect(raycast(second.world, [0.1, 0, 5], [0, 0, -1])).toMatchObject({
    triangle: -1,
    distance: expect.closeTo(4.25, 4),
  });
  expect(second.reporter.reports).toEqual([]);
});
