import { blankTexture, box, Camera, CameraTexture, type World } from 'cyclorama';
import { HudText, panel, Text } from 'cyclorama/ui';
import { BARK, PLANK, part, rod } from './kit.ts';

const WELCOMES = ['Καλώς ήρθατε', 'أهلاً وسهلاً', 'ようこそ'];

export function putUpSigns(world: World): void {
  const post = world.spawn({ name: 'signpost', position: [1.15, 0, -3.6] }).rotateY(-0.1);
  rod(post, [0, 0, -0.07], [0, 2.25, -0.07], 0.06, BARK);
  const [first] = ['Welcome', ...WELCOMES].map((text, row) => {
    const board = part(post, box(1.15, 0.24, 0.03), PLANK, [0, 2.05 - row * 0.29, 0]).rotateZ(0.04 * (-1) ** row);
    return world.spawn(
      { parent: board, position: [0, 0, 0.015] },
      Text({ text, size: 0.14, weight: 600, color: '#e9c995' }),
    );
  });

  const stand = world.spawn({ name: 'notice board', position: [-3.75, 0, -0.6] }).rotateY(0.85);
  for (const x of [-0.55, 0.55]) rod(stand, [x, 0, -0.06], [x, 2, -0.06], 0.05, BARK);
  part(stand, box(1.2, 1.2, 0.03), PLANK, [0, 1.3, 0]);
  const picture = blankTexture();
  const feed = CameraTexture({ texture: picture, width: 384, height: 216, rate: 10 });
  world.spawn({ name: 'trail camera', position: [-2.4, 2.2, 2.2] }, Camera({ fov: 42 }), feed).lookAt([0, 0.6, 0]);
  const board = { parent: stand, position: [0, 1.83, 0.03], scale: 1.7, movable: false } as const;
  const notices = panel(world, { ...board, title: 'Notices', show: 'world' });
  notices.image({ texture: picture, height: 152, label: 'The trail camera' });
  notices.input({ label: 'Write on the signpost', value: 'Welcome' }, (text) =>
    first.set(Text, { text: text.slice(0, 16) }),
  );

  world.spawn({ name: 'title' }, HudText({ text: 'Campfire', anchor: 'top', size: 20, weight: 300, opacity: 0.8 }));
}
