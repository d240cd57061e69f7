import { parentPort } from '../files/worker/parent.ts';
import { binary } from './binary.generated.ts';
import { ARRAYS, COUNTS, type FromWorker, MOST_POINTS, POINT, resultSize, type ToWorker } from './protocol.ts';

interface Tracer {
  memory: WebAssembly.Memory;
  allocate(bytes: number): number;
  sceneAddress(): number;
  trace(points: number, count: number, seed: number, out: number): void;
}

const code = new WebAssembly.Module(Uint8Array.from(atob(binary), (byte) => byte.charCodeAt(0)));
const tracer = new WebAssembly.Instance(code).exports as unknown as Tracer;
const allocate = (floats: number): number => tracer.allocate(floats * 4) >>> 0;
const floatsAt = (address: number, length: number): Float32Array =>
  new Float32Array(tracer.memory.buffer, address, length);
const port = parentPort<FromWorker, ToWorker>();
let [input, output, size] = [0, 0, 0];

port.listen((message) => {
  if ('scene' in message) {
    const { scene } = message;
    const addresses = ARRAYS.map((name) => allocate(scene[name].length));
    size = resultSize(scene.layers);
    [input, output] = [allocate(MOST_POINTS * POINT), allocate(MOST_POINTS * size)];
    for (const [at, name] of ARRAYS.entries()) floatsAt(addresses[at], scene[name].length).set(scene[name]);
    const words = [...addresses, ...COUNTS.map((name) => scene[name])];
    new Uint32Array(tracer.memory.buffer, tracer.sceneAddress()).set(words);
    floatsAt(tracer.sceneAddress() + words.length * 4, 1)[0] = scene.gap;
    return;
  }
  const count = message.points.length / POINT;
  floatsAt(input, count * POINT).set(message.points);
  tracer.trace(input, count, message.seed, output);
  const result = floatsAt(output, count * size).slice();
  port.send(result, [result.buffer]);
});
