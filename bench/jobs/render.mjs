// A 1280x720 `pbr` picture, from a scene in memory to pixels, on whatever device the machine has.
import fs from 'node:fs';
import path from 'node:path';
import { corpus, native } from '../tools.mjs';

export default async function () {
  const helmet = path.join(corpus, 'gltf/FlightHelmet/FlightHelmet.gltf');
  const scenes = [
    ['1.3M triangles', 'sphere'],
    ['5,000 objects', 'crowd'],
  ];
  if (fs.existsSync(helmet)) scenes.unshift(['FlightHelmet', helmet]);
  else console.error(`Skipping FlightHelmet: there is no ${helmet}`);
  return scenes.map(([name, scene]) => {
    const { seconds, device } = native('render', scene);
    return { work: `Picture of ${name}, on ${device.split(' (')[0]}`, unit: 's', ours: seconds };
  });
}
