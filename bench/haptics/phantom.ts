// A VRPN server with a hand in it: it reports 1,000 times a second, 3 mm deep and at about 0.2 m/s.
import { parentPort } from 'node:worker_threads';
import { Vector3 } from 'three';
import { radiusAt, type Tally } from './scene.ts';
import { serve } from './server.ts';

const DEPTH = 0.003;
const [tip, normal, foot] = [new Vector3(), new Vector3(), new Vector3()];
let offset = 0;
const fresh = () => ({ since: performance.now(), planes: 0, reports: 0, pressed: 0, error: 0 });
let counts = fresh();
let pressedSince = Infinity;

const server = await serve((plane) => {
  counts.planes++;
  normal.fromArray(plane);
  offset = plane[3];
});

setInterval(() => {
  const time = performance.now() / 1000;
  tip.setFromSphericalCoords(1, Math.PI / 2 + 1.2 * Math.sin(0.7 * time), 4 * time);
  tip.multiplyScalar(radiusAt(tip.x, tip.y, tip.z) + (time > pressedSince ? -DEPTH : DEPTH));
  server.pose(tip.toArray());
  // It keeps outside until the mesh is there to be met.
  if (normal.lengthSq() > 0) pressedSince = Math.min(pressedSince, time);
  const depth = -normal.dot(tip) - offset;
  counts.reports++;
  if (depth <= 0) return;
  const distance = foot.copy(tip).addScaledVector(normal, depth).length();
  counts.pressed++;
  counts.error += Math.abs(distance - radiusAt(...foot.normalize().toArray()));
}, 1);

parentPort?.on('message', (question) => {
  const { since, planes, reports, pressed, error } = counts;
  const planesASecond = (1000 * planes) / (performance.now() - since);
  counts = fresh();
  const tally: Tally = { planesASecond, pressed: pressed / reports, error: error / pressed };
  parentPort?.postMessage(question === 'port' ? server.port : tally);
});
