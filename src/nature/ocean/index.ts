export { Lake, Ocean, Wake } from './components.ts';
