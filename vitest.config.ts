import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path: string) => fileURLToPath(new URL(`src/${path}`, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^cyclorama$/, replacement: source('index.ts') },
      { find: /^cyclorama\/three$/, replacement: source('three.ts') },
      { find: /^cyclorama\/(\w+)$/, replacement: source('$1/index.ts') },
    ],
  },
  test: {
    // A software rasteriser takes every core, so many browsers at once only time out.
    maxWorkers: 2,
    // Tests parse afresh, and leave the user's cache alone. Those of the cache give it a folder. Only the engine's
    // bundles are kept, since each takes seconds to make.
    env: { CYCLORAMA_CACHE: 'off', CYCLORAMA_CODE_CACHE: fileURLToPath(new URL('.cache/code', import.meta.url)) },
    hookTimeout: 180_000,
    projects: [
      {
        extends: true,
        test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: ['**/*.slow.test.ts'], testTimeout: 120_000 },
      },
      { extends: true, test: { name: 'slow', include: ['test/**/*.slow.test.ts'], testTimeout: 900_000 } },
    ],
  },
});
