import { serve } from '../worker/serve.ts';
import { readMd2 } from './read.ts';

serve(readMd2);
