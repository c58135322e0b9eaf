# frozen_string_literal: true

require "support/end_to_end"

class GemsTest < EndToEnd
  def test_a_gem_comes_from_the_folder_that_each_variant_names
    %w[1.0 2.0 3.0].each { |version| greeter(version) }
    app = rack_app(boot: "Bundler.require; note GREETER")
    write("app/Gemfile", %(source "https://rubygems.org"\ngem "puma"\ngem "rack"\ngem "greeter", path: "../greeter-1.0"\n))
    share_gems(app)
    execute!("bundle", "install", "--local", chdir: app)
    assert_unchanged(app) do
      compare(app, "--variant", "own", "--variant", "two:gem.greeter=greeter-2.0", "--variant", "three:gem.greeter=greeter-3.0")
    end

    assert_equal %w[1.0 2.0 3.0], journal.flatten.sort
  end

  def test_a_folder_s_extension_is_built_anew_and_a_broken_one_is_named
    greeter("1.0")
    spec = "#{tmp}/greeter-1.0/greeter.gemspec"
    File.write(spec, File.read(spec).sub("end", %(  spec.extensions = ["ext/extconf.rb"]\nend)))
    write("greeter-1.0/lib/native.so", "an old build")
    write("greeter-1.0/ext/extconf.rb", %(require "mkmf"\ncreate_makefile("native")))
    write("greeter-1.0/ext/native.c", %(#include <ruby.h>\nvoid Init_native(void) { rb_define_global_const("NATIVE", INT2FIX(7)); }))
    app = rack_app(boot: 'require "native"; note NATIVE')
    run = assert_unchanged("#{tmp}/greeter-1.0") { bench(app, "--set", "gem.greeter=greeter-1.0") }

    assert_equal [%w[7], [{"greeter" => "1.0"}]], [journal.flatten, run.variants("observed", "pinned")]
    assert_includes run.warnings, "gem_unused"

    write("greeter-1.0/ext/native.c", "no C at all")
    assert_match(/greeter in .* does not build.*native\.c/m, bench(app, "--set", "gem.greeter=greeter-1.0", status: 3).err)
  end

  def test_a_value_that_is_no_version_and_no_gem_is_refused
    assert_match(/neither a version .* nor a folder with a gemspec/, compare(rack_app, "--vary", "gem.rack=3.2,new", status: 2).err)
  end

  def test_a_ruby_is_found_in_a_version_manager_and_a_missing_one_is_named
    FileUtils.mkdir_p("#{tmp}/rbenv/versions/9.9.1/bin")
    File.symlink(RbConfig.ruby, "#{tmp}/rbenv/versions/9.9.1/bin/ruby")
    env = {"RBENV_ROOT" => "#{tmp}/rbenv"}
    run = bench(rack_app, "--set", "ruby=9.9", env: env)

    assert_equal [RbConfig::CONFIG["configure_args"]], run.variants("observed", "ruby_flags", "configure_args")
    assert_match(/Ruby 9.8 is not installed; there are .*9\.9\.1.*mise install/, bench(rack_app, "--set", "ruby=9.8", env: env, status: 2).err)
  end

  private

  def greeter(version)
    write("greeter-#{version}/lib/greeter.rb", "GREETER = #{version.inspect}")
    write("greeter-#{version}/greeter.gemspec", <<~RUBY)
      Gem::Specification.new("greeter", #{version.inspect}) do |spec|
        spec.summary = "Greets"
        spec.authors = ["Test"]
      end
    RUBY
  end
end
