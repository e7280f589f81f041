//! The enum of skills as an argument.

use clap::ValueEnum;

#[skills_runtime::skills("tests/value-enum")]
#[derive(ValueEnum)]
enum Builtin {}

#[test]
fn a_value_has_the_name_and_the_plain_description_of_its_skill() {
    let value = Builtin::Skill3dModel.to_possible_value().unwrap();
    assert_eq!(value.get_name(), "3d-model");
    assert_eq!(value.get_help().unwrap().to_string(), "Makes *.stl files from a `sketch`.");
}
