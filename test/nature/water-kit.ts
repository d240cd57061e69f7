// Runs in the page: the sky's kit, with ways to look at water.
import * as sky from './sky-kit.ts';

export const openEngine = sky.openEngine;

export function freshKit(engine) {
  const s = sky.freshKit(engine);
  const look = (eye, target, fov = 60, up = [0, 1, 0]) =>
    s.camera
      .setPosition(...eye)
      .set(s.Camera, { projection: 'perspective', fov, near: 0.1, far: 5000 })
      .lookAt(target, up);
  return {
    ...s,
    look,
    block: (position, size, surface) =>
      s.world.spawn({ position }, s.Mesh({ geometry: s.box(...size), material: s.material(surface) })),
    /** Draws a frame with a pass that shows each pixel's height, and returns those places in the world. */
    async drawnPoints() {
      const { vec3, vec4 } = s.tsl;
      const pass = {
        name: 'heights',
        effect({ pose, pointAt, uv }) {
          const steps = pose
            .mul(vec4(pointAt(uv), 1))
            .y.add(64)
            .mul(2)
            .toVar();
          return s.tsl.sRGBTransferEOTF(vec3(steps.floor().div(255), steps.fract(), 0));
        },
      };
      const plugin = s.definePlugin({ name: 'heights', setup: (context) => context.add(s.Passes, pass) });
      await engine.use(plugin);
      await engine.ready();
      const image = await createImageBitmap(await s.graphics.screenshot());
      engine.remove('heights');
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      const { data, width } = context.getImageData(0, 0, image.width, image.height);
      const pose = new s.three.Matrix4().fromArray(s.camera.worldMatrix);
      const eye = new s.three.Vector3().setFromMatrixPosition(pose);
      const spread = Math.tan((s.camera.get(s.Camera).fov * Math.PI) / 360);
      return Array.from({ length: width * width }, (_, at) => {
        const y = (data[4 * at] + data[4 * at + 1] / 255) / 2 - 64 + engine.observer.origin[1];
        const [across, down] = [at % width, Math.floor(at / width)].map((i) => ((2 * i + 1) / width - 1) * spread);
        const ray = new s.three.Vector3(across, -down, -1).transformDirection(pose);
        return eye
          .clone()
          .addScaledVector(ray, (y - eye.y) / ray.y)
          .toArray();
      });
    },
  };
}
