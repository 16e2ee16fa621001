// Jolt's soft body (npm jolt-physics: WebAssembly, one thread) on a benchmark scene of Fabric's.
// Usage: node jolt_cloth.mjs hang|sphere SIDE [FRAMES]
// Its substeps are chosen to keep it within the stretch limits, which it reports.
import loadJolt from 'jolt-physics';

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
for (let k = 0; k < n * n; k++) {
  vertex.mPosition.x = (k % n) / (n - 1);
  vertex.mPosition.y = hang ? 1 : 0.45;
  vertex.mPosition.z = Math.floor(k / n) / (n - 1);
  vertex.mInvMass = hang && (k === 0 || k === n - 1) ? 0 : 1;
  shared.mVertices.push_back(vertex);
}
for (let k = 0; k < n * (n - 1); k++) {
  if (k % n === n - 1) continue;
  for (const [a, b, c] of [[k, k + n, k + 1], [k + 1, k + n, k + n + 1]]) {
    const face = new Jolt.SoftBodySharedSettingsFace(a, b, c, 0);
    shared.AddFace(face);
    Jolt.destroy(face);
  }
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

/** The mean and the 99th percentile of the grid's strains, in percent. */
function stretch() {
  const at = Array.from({ length: n * n }, (_, k) => {
    const p = cloth.GetVertex(k).mPosition;
    return [p.GetX(), p.GetY(), p.GetZ()];
  });
  const strains = at.flatMap((p, k) => [...(k % n > 0 ? [at[k - 1]] : []), ...(k >= n ? [at[k - n]] : [])]
    .map((q) => 100 * Math.abs(Math.hypot(p[0] - q[0], p[1] - q[1], p[2] - q[2]) * (n - 1) - 1)));
  strains.sort((a, b) => a - b);
  return [strains.reduce((a, b) => a + b) / strains.length, strains[Math.floor(0.99 * strains.length)]];
}

let ms = 0;
let worst = [0, 0];
for (let frame = 1; frame <= Number(frames); frame++) {
  const start = performance.now();
  world.Step(1 / 60, 1);
  ms += performance.now() - start;
  if (frame % 10 === 0) worst = stretch().map((value, i) => Math.max(value, worst[i]));
}
console.log(JSON.stringify({ ms: ms / Number(frames), substeps, mean_pct: worst[0], p99_pct: worst[1] }));
