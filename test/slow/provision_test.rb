# frozen_string_literal: true

require_relative "../support/end_to_end"

# What can be checked without installing. benchmarks/provision runs the script for real.
class ProvisionTest < EndToEnd
  INSTALL = File.join(ROOT, "provision/install")
  TEMPLATE = File.join(ROOT, "provision/paceline.pkr.hcl")

  def test_the_scripts_pass_shellcheck
    assert_empty execute!("shellcheck", "--external-sources", "provision/install", "benchmarks/provision", chdir: ROOT)
  end

  def test_an_unknown_part_is_refused_before_anything_is_installed
    run = execute(INSTALL, "rubys")
    assert_equal [2, ""], [run.status, run.out]
    assert_includes run.err, "there is no part `rubys`"
  end

  def test_the_template_parses_and_is_formatted
    assert_empty packer("fmt", "-check", "-diff", TEMPLATE)
    assert_includes packer("validate", "-syntax-only", TEMPLATE), "Everything looks okay"
  end

  # Amazon's builder is a plugin that comes from GitHub, so Packer's own null builder takes its place.
  def test_the_variables_and_provisioners_are_valid
    text = File.read(TEMPLATE).sub(/^packer \{.*?^\}/m, "").sub("source.amazon-ebs.", "source.null.")
      .sub(/^source "amazon-ebs".*?^\}/m, %(source "null" "debian" {\n  communicator = "none"\n}))
    variables = %w[checkout micromamba].flat_map { ["-var", "#{_1}=#{write(_1)}"] }
    assert_includes packer("validate", *variables, write("null.pkr.hcl", text)), "The configuration is valid"
  end

  private

  def packer(*arguments)
    execute!("/opt/packer/bin/packer", *arguments, env: {"CHECKPOINT_DISABLE" => "1", "HOME" => tmp})
  end
end
