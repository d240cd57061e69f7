import { serve } from '../worker/serve.ts';
import { readGltf } from './read.ts';

serve(readGltf);
