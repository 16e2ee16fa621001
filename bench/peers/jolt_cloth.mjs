// Jolt's soft body (npm jolt-physics: WebAssembly, one thread) on a benchmark scene of Fabric's.
// Usage: node jolt_cloth.mjs hang|sphere SIDE [FRAMES]
// Its substeps are chosen to keep it within the stretch limits, which it reports.
import loadJolt from 'jolt-physics';
import { squareCloth, stretch } from './square_cloth.mjs';

const [scene, side, frames = 120] = [process.argv[2], ...process.argv.slice(3).map(Number)];
const n = Number(side);
const hang = scene === 'hang';
const substeps = Math.ceil(((hang ? 20 : 28) * n) / 64);
const Jolt = await loadJolt();

const pairs = new Jolt.ObjectLayerPairFilterTable(1);
pairs.EnableCollision(0, 0);
const layers = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
layers.MapObjectToBroadPhaseLayer(0, new Jolt.BroadPhaseLayer(0));
const options = new Jolt.JoltSettings();
options.mObjectLayerPairFilter = pairs;
options.mBroadPhaseLayerInterface = layers;
options.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1);
const world = new Jolt.JoltInterface(options);
const bodies = world.GetPhysicsSystem().GetBodyInterface();
const upright = new Jolt.Quat(0, 0, 0, 1);

if (!hang) {
  const ball = new Jolt.BodyCreationSettings(
    new Jolt.SphereShape(0.2), new Jolt.RVec3(0.5, 0.2, 0.5), upright, Jolt.EMotionType_Static, 0);
  ball.mFriction = 0.5;
  bodies.CreateAndAddBody(ball, Jolt.EActivation_DontActivate);
}

// Vertices have unit mass, since Jolt skips an edge whose masses are tiny. Compliances are scaled.
const shared = new Jolt.SoftBodySharedSettings();
const vertex = new Jolt.SoftBodySharedSettingsVertex();
const { points, triangles, pins } = squareCloth(scene, n);
points.forEach((point, k) => {
  [vertex.mPosition.x, vertex.mPosition.y, vertex.mPosition.z] = point;
  vertex.mInvMass = pins.includes(k) ? 0 : 1;
  shared.mVertices.push_back(vertex);
});
for (const [a, b, c] of triangles) {
  const face = new Jolt.SoftBodySharedSettingsFace(a, b, c, 0);
  shared.AddFace(face);
  Jolt.destroy(face);
}
const mass = 0.2 / (n * n);
const attributes = new Jolt.SoftBodySharedSettingsVertexAttributes();
attributes.mCompliance = 0;
attributes.mShearCompliance = mass / 5;
attributes.mBendCompliance = mass;
attributes.mLRAType = hang
  ? Jolt.SoftBodySharedSettings_ELRAType_EuclideanDistance
  : Jolt.SoftBodySharedSettings_ELRAType_None;
shared.CreateConstraints(attributes, 1, Jolt.SoftBodySharedSettings_EBendType_Distance);
shared.Optimize();

const settings = new Jolt.SoftBodyCreationSettings(shared, new Jolt.RVec3(0, 0, 0), upright, 0);
settings.mNumIterations = substeps;
settings.mLinearDamping = 1;
settings.mFriction = 0.5;
settings.mVertexRadius = 0.002;
settings.mAllowSleeping = false;
settings.mUpdatePosition = false;
const body = bodies.CreateSoftBody(settings);
bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
const cloth = Jolt.castObject(body.GetMotionProperties(), Jolt.SoftBodyMotionProperties);

const positions = () => points.map((_, k) => {
  const p = cloth.GetVertex(k).mPosition;
  return [p.GetX(), p.GetY(), p.GetZ()];
});

let ms = 0;
let worst = [0, 0];
for (let frame = 1; frame <= Number(frames); frame++) {
  const start = performance.now();
  world.Step(1 / 60, 1);
  ms += performance.now() - start;
  if (frame % 10 === 0) worst = stretch(positions(), n).map((value, i) => Math.max(value, worst[i]));
}
console.log(JSON.stringify({ ms: ms / Number(frames), substeps, mean_pct: worst[0], p99_pct: worst[1] }));
