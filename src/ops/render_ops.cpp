#include "moulage/ops/render_ops.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/formats/image_file.h"
#include "moulage/ops/camera_field.h"
#include "moulage/ops/operation.h"

namespace moulage::ops {
namespace {

/// In the order of PhongTerm.
Field::Names phong_terms() { return {"all", "ambient", "diffuse", "specular"}; }

Phong read_phong(const Value& args) {
  Phong phong;
  const Field::Names terms = phong_terms();
  phong.term = PhongTerm(std::ranges::find(terms, args["term"].text()) - terms.begin());
  if (const Value given = args["phong"]) {
    phong.ambient = given["ambient"].number();
    phong.diffuse = given["diffuse"].number();
    phong.specular = given["specular"].number();
    phong.shininess = given["shininess"].number();
    if (given["intensity"]) phong.intensity = given["intensity"].number();
  }
  return phong;
}

void check_render(const Value& args) {
  if (args["bookmark"] && (args["camera"] || args["yaw"] || args["pitch"])) {
    fail("a bookmark is the whole view; leave out camera, yaw and pitch");
  }
  if (args["camera"]) {
    (void)read_camera(args["camera"]);
    if (args["yaw"] || args["pitch"]) fail("give a camera, or a yaw and a pitch, but not both");
  }
  const Shader shader = find_shader(args["shader"].text());
  if (args["image"] && shader.image == ImageRole::None) {
    fail("the {} shader takes no image; choose texture, bump, displacement, matcap or mirror",
         shader.name);
  }
  if (args["term"].text() != "all" && shader.name != "phong" &&
      shader.image != ImageRole::Heights) {
    fail("only the phong, bump and displacement shaders have terms; choose one of them");
  }
}

void render_scene(Step& step) {
  const Bitmap picture = draw_picture(step);
  write_file(step.args["path"].path(), as_text(encode_png(picture, step.context).span()));
  step.figures.emplace_back("device", picture_device(step.context));
}

}  // namespace

PictureOptions read_picture_options(const Value& args, const Scene& scene) {
  PictureOptions options;
  options.shader = args["shader"].text();
  options.width = static_cast<int>(args["size"].vec2().x);
  options.height = static_cast<int>(args["size"].vec2().y);
  options.samples = args["samples"].integer();
  if (args["camera"]) options.camera = read_camera(args["camera"]);
  if (args["bookmark"]) options.camera = find_bookmark(scene, args["bookmark"].text()).camera;
  if (args["yaw"]) options.viewpoint.yaw = args["yaw"].number();
  if (args["pitch"]) options.viewpoint.pitch = args["pitch"].number();
  if (args["background"]) options.background = args["background"].color();
  if (args["grid"]) options.grid = args["grid"].boolean();
  options.shadows = args["shadows"].boolean();
  options.edges = args["edges"].boolean();
  options.exposure = args["exposure"].number();
  if (args["light"]) options.light = args["light"].vec3();
  if (const Value path = args["image"]) {
    options.image = std::make_shared<const Image>(Image{path.text(), read_file(path.path())});
  }
  if (args["relief"]) options.relief = args["relief"].number();
  options.phong = read_phong(args);
  return options;
}

Bitmap draw_picture(const Step& step) {
  const Value object = step.args["object"];
  const PictureOptions options = read_picture_options(step.args, step.scene);
  return render_picture(object ? step.scene.only(step.object(object)) : step.scene, options,
                        step.context);
}

std::vector<Field> picture_fields() {
  return {
      Field::either("shader", "How surfaces are drawn",
                    {Field::choice("name", "A built-in shader", shader_names()),
                     Field::input_path("file", "A GLSL file that defines shade()", {})})
          .or_else(R"("pbr")"),
      Field::size("size", "Width and height").between(1, max_image_side).or_else(R"("1280x720")"),
      camera_field("The view; by default the whole scene is framed"),
      Field::text("bookmark", "A view that bookmark.set kept, in place of camera"),
      Field::number("yaw", "The framed view's turn from the front towards +X, 35 unless given")
          .in("degrees"),
      Field::number("pitch", "The framed view's angle above the horizon, 20 unless given")
          .in("degrees")
          .between(-90, 90),
      Field::object("object", "Only this object and those below it"),
      Field::color("background", "A plain backdrop in place of the sky; #00000000 is transparent"),
      Field::boolean("grid", "Draw the ground grid; by default, only with the sky"),
      Field::boolean("shadows", "Give pbr its shadows and ambient occlusion").or_else("true"),
      Field::boolean("edges", "Draw the wireframe over the surfaces").or_else("false"),
      Field::number("exposure", "Brightens pbr").in("stops").between(-16, 16).or_else("0"),
      Field::vector("light", "Where the light stands; by default over the viewer's left shoulder")
          .in("m"),
      Field::input_path("image", "For texture, bump, displacement, matcap, mirror or a GLSL file",
                        {".png", ".jpg", ".jpeg", ".webp"}),
      Field::number("relief",
                    "The height of white in bump and displacement; by default a fiftieth "
                    "of each object")
          .in("m"),
      Field::choice("term", "Show one term of phong alone", phong_terms()).or_else(R"("all")"),
      Field::record(
          "phong", "The coefficients of diffuse, phong, bump and displacement",
          {Field::number("ambient", "ka, as a share of the colour").between(0).or_else("0.08"),
           Field::number("diffuse", "kd, as a share of the colour").between(0).or_else("1"),
           Field::number("specular", "ks").between(0).or_else("0.3"),
           Field::number("shininess", "The exponent p").positive().or_else("64"),
           Field::number("intensity", "The light's I; by default it suits the scene").between(0)}),
      Field::integer("samples", "For each pixel; more are smoother and slower")
          .between(1, max_picture_samples)
          .or_else("8"),
  };
}

void add_render_operations(std::vector<Operation>& all) {
  std::vector<Field> fields = picture_fields();
  fields.insert(fields.begin(), Field::output_path("path", "The picture", {".png"}).required());
  all.push_back({
      .name = "render",
      .help = "Draws a picture of the scene, with no display needed.",
      .fields = std::move(fields),
      .run = render_scene,
      .check = check_render,
  });
}

}  // namespace moulage::ops
