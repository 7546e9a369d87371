import './cycle.mjs';
import './missing.mjs';
