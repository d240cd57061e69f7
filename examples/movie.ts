// Press B to download a frame-exact movie that goes once round the scene, or J to start and stop a live one.
import { Camera, type Engine, Light, Mesh, material, plane, torus } from 'cyclorama';
import { type LiveRecording, recordLive, renderMovie, turntable } from 'cyclorama/movie';

export default function build(engine: Engine): void {
  const { world } = engine;
  world.spawn({ position: [0, 2, 5] }, Camera({ fov: 40 })).lookAt([0, 0.8, 0]);
  world.spawn({ position: [1, 2, 1] }, Light({ type: 'directional', intensity: 2, shadows: true })).lookAt([0, 0, 0]);
  world.spawn({}, Mesh({ geometry: plane(6), material: material({ color: '#6f7780' }) }));
  const ring = world.spawn(
    { position: [0, 1, 0] },
    Mesh({ geometry: torus(0.6, 0.2), material: material({ color: 'tomato' }) }),
  );
  engine.on('update', ({ dt }) => ring.rotateX((dt * Math.PI) / 2));
}

function download(name: string, file: Blob | null): void {
  if (file) Object.assign(document.createElement('a'), { href: URL.createObjectURL(file), download: name }).click();
}

export function local(engine: Engine): void {
  let recording: LiveRecording | undefined;
  globalThis.addEventListener?.('keydown', async ({ key, repeat }) => {
    if (repeat || engine.disposed) return;
    if (key === 'b' && engine.running) {
      const path = turntable({ eye: [0, 2, 5], target: [0, 0.8, 0], duration: 4 });
      download('ring.webm', (await renderMovie(engine, { path, fps: 30 })).file);
    } else if (key === 'j') {
      const ended = recording?.stop();
      recording = ended ? undefined : recordLive(engine);
      if (ended) download('live.webm', await ended);
    }
  });
}
