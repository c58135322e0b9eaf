# frozen_string_literal: true

require "support/end_to_end"

# Apps that wrap by aliases the very methods that the probe hooks.
class AliasChainsTest < EndToEnd
  def test_an_app_with_resolv_replace_runs_and_is_still_guarded
    reached = contacted? do |port|
      app = rack_app(<<~RUBY, boot: 'require "resolv-replace"')
        TCPServer.open("127.0.0.1", 0) { |own| TCPSocket.new("127.0.0.1", own.addr[1]).close }
        begin
          TCPSocket.new("127.0.0.1", #{port})
        rescue SystemCallError => error
          note(error.class)
        end
      RUBY

      assert_includes check(app).out, "Every action works."
    end

    refute reached
    assert_equal [["Errno::ECONNREFUSED"]], journal
  end

  def test_every_hooked_method_of_a_rails_app_may_be_aliased
    FileUtils.cp_r("#{ROOT}/test/fixtures/apps/library", "#{tmp}/app")
    write("app/config/initializers/chains.rb", <<~'RUBY')
      [ActiveRecord::Base, ActiveRecord::Relation, ActionController::Base, ActionView::Base].each(&:name)
      PacelineProbe::Forwarder::ALL.to_a.each do |owner, forwarders|
        forwarders.each_key do |name|
          owner.class_eval <<~CHAIN, "chains"
            alias_method :"unchained_#{owner.object_id}_#{name}", :#{name}
            ruby2_keywords def #{name}(*all, &block) = __send__(:"unchained_#{owner.object_id}_#{name}", *all, &block)
          CHAIN
        end
      end
    RUBY
    run = paceline("audit", "#{tmp}/app", "--path", "/authors", "--warmup", "0", "--round-time", "0.01s")

    assert_includes run.out, "Book#author is loaded for each of 12 records"
  end
end
