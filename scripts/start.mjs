// `npm start [-- SCENE... FLAGS]`: the viewer, on a demo unless the first argument names a scene.
const given = process.argv.slice(2);
const scene = given.length === 0 || given[0].startsWith('-') ? ['bay'] : [];
process.argv.splice(2, 0, 'view', ...scene);
// npm runs scripts in the project's folder, but the user's paths start from where they typed.
process.chdir(process.env.INIT_CWD ?? '.');
await import('../dist/cli/main.js');
