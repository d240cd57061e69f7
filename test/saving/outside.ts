// Other programs' opinions of what is written.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import validator from 'gltf-validator';

/** The errors that Khronos's validator finds in a glTF or GLB on disk. */
export async function gltfErrors(path: string): Promise<string[]> {
  const report = await validator.validateBytes(new Uint8Array(readFileSync(path)), {
    maxIssues: 0,
    writeTimestamp: false,
    externalResourceFunction: async (uri) => new Uint8Array(readFileSync(join(dirname(path), decodeURIComponent(uri)))),
  });
  const errors = report.issues.messages.filter(({ severity }) => severity === 0);
  return errors.slice(0, 5).map(({ code, pointer, message }) => `${code} ${pointer}: ${message}`);
}

/** The triangles, area and bounds that assimp finds in a file, by way of its own text STL. */
export function byAssimp(path: string) {
  execFileSync('assimp', ['export', path, `${path}.assimp.stl`, '-fstl'], { stdio: 'pipe' });
  const text = readFileSync(`${path}.assimp.stl`, 'utf8');
  const points = [...text.matchAll(/vertex (\S+) (\S+) (\S+)/g)].map((match) => match.slice(1).map(Number));
  let area = 0;
  for (let i = 0; i < points.length; i += 3) {
    const [u, v] = [1, 2].map((k) => points[i + k].map((value, axis) => value - points[i][axis]));
    area += Math.hypot(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]) / 2;
  }
  const side = (pick) =>
    [0, 1, 2].map((axis) => points.reduce((best, point) => pick(best, point[axis]), points[0][axis]));
  return { triangles: points.length / 3, area, bounds: { min: side(Math.min), max: side(Math.max) } };
}
