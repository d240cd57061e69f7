// Layers point one way: a module imports from its own layer and from those before it.
const LAYERS = {
  core: '^src/(core|kernels)/',
  scene: '^src/(geometry|scene)/',
  features:
    '^src/(?![^/]+/draw/|nature/[^/]+/draw/)(agents|animation|audio|bake|behavior|cameras|devices|display|edit|files|handles|haptics|input|nature|net|particles|physics|picking|pool|portals|present|replay|saving|scripts|ui|visibility|x3d)/',
  engine: '^src/(engine|index|optional|three)\\.ts$',
  render: '^src/(render|[^/]+/draw|nature/[^/]+/draw)/',
  movie: '^src/movie/',
  widgets: '^src/widgets/',
  debug: '^src/debug/',
  viewer: '^src/viewer/',
  cli: '^src/(cli|server)/',
};
const names = Object.keys(LAYERS);
const paths = Object.values(LAYERS);
const HEADLESS = [LAYERS.core, LAYERS.scene, LAYERS.features, '^src/(engine|index|optional)\\.ts$'];

const rules = [
  ...names.slice(0, -1).map((name, index) => ({
    name: `${name}-imports-a-higher-layer`,
    from: { path: paths[index] },
    to: { path: paths.slice(index + 1), dependencyTypesNot: name === 'features' ? ['dynamic-import'] : [] },
  })),
  {
    name: 'feature-loads-more-than-its-drawing',
    from: { path: '^src/([^/]+)/', pathNot: paths.filter((path) => path !== LAYERS.features) },
    to: {
      path: paths.slice(names.indexOf('features') + 1),
      pathNot: ['^src/$1/draw/', '^src/$1/[^/]+/draw/'],
      dependencyTypes: ['dynamic-import'],
    },
  },
  {
    name: 'folder-has-no-layer',
    comment: 'Add the new folder to LAYERS.',
    from: {},
    to: { path: '^src/', pathNot: paths },
  },
  { name: 'importer-has-no-layer', from: { path: '^src/', pathNot: paths }, to: {} },
  {
    name: 'headless-code-imports-a-renderer',
    from: { path: HEADLESS },
    to: { path: 'node_modules/three/(build/three\\.(webgpu|tsl)|src/(renderers|nodes)/)' },
  },
  {
    name: 'browser-code-imports-node',
    from: { path: '^src/', pathNot: [LAYERS.cli, '^src/files/serving\\.ts$'] },
    to: { dependencyTypes: ['core'], dependencyTypesNot: ['type-only', 'type-import', 'process-get-builtin-module'] },
  },
  {
    name: 'shipped-code-imports-a-development-package',
    from: { path: '^src/' },
    to: { dependencyTypes: ['npm-dev', 'npm-no-pkg'], dependencyTypesNot: ['type-only'] },
  },
  { name: 'demo-bypasses-the-public-api', from: { path: '^demos/' }, to: { path: '^src/' } },
  {
    name: 'import-does-not-resolve',
    from: { path: '^src/' },
    to: { couldNotResolve: true, pathNot: '^@webgpu/types$' },
  },
];

module.exports = {
  forbidden: rules.map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: ['node_modules', '^dist/'] },
    exclude: { path: '^src/(bake|kernels|particles|physics/jolt)/assembly/' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'default'] },
  },
};
