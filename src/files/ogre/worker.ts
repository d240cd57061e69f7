import { serve } from '../worker/serve.ts';
import { readOgre } from './read.ts';

serve(readOgre);
