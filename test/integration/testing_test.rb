# frozen_string_literal: true

require "support/end_to_end"

# The helpers for an app's own tests, in real runs of Minitest and RSpec on Active Record.
class TestingTest < EndToEnd
  MODELS = <<~RUBY
    require "active_record"
    ActiveRecord::Base.establish_connection(adapter: "sqlite3", database: ":memory:")
    ActiveRecord::Base.connection.create_table(:authors)
    ActiveRecord::Base.connection.create_table(:books) { |table| table.references :author }
    class Author < ActiveRecord::Base; end
    class Book < ActiveRecord::Base
      belongs_to :author
      def self.authors = all.map { |book| book.author }
    end
    2.times { Book.create!(author: Author.create!) }
  RUBY

  def test_minitest
    run = run_tests(<<~RUBY)
      require "minitest/autorun"
      require "paceline/minitest"
      class BookTest < Minitest::Test
        def test_kept
          assert_equal 2, assert_queries_at_most(2) { Book.preload(:author).authors }.size
          assert_queries_at_most(1) { Author.create! }
          assert_queries_at_most(1) { Book.cache { 3.times { Book.first } } }
          assert_no_n_plus_one { Book.preload(:author).authors }
          assert_no_n_plus_one(records: 3) { Book.authors }
          assert_no_n_plus_one { Book.find_each(batch_size: 1) {} }
          assert_no_n_plus_one { Book.find_in_batches(batch_size: 1) { |books| Author.where(id: books.map(&:author_id)).load } }
          assert_no_n_plus_one { Book.in_batches(of: 1).sum { |batch| batch.sum(:id) } }
          assert_raises(Minitest::Assertion) { assert_no_n_plus_one { Book.find_each { |book| book.author } } }
          assert_no_n_plus_one { Book.ids.each { |id| ActiveSupport::Notifications.instrument("start_processing.action_controller") { Book.find(id) } } }
          assert_allocations_at_most(5) { (@cache ||= Array.new(100) { Object.new }).size }
          assert_raises(IOError) { assert_no_n_plus_one { raise IOError } }
          assert_empty ActiveSupport::Notifications.notifier.listeners_for("start_processing.action_controller")
          assert_empty $LOADED_FEATURES.grep(/thor|nokogiri/).grep_v(/author/)
        end
        def test_queries = assert_queries_at_most(2, "the list") { Book.authors }
        def test_loop = assert_no_n_plus_one { Book.authors }
        def test_objects = assert_allocations_at_most(99, warmup: false) { @cache ||= Array.new(100) { Object.new } }
      end
    RUBY

    assert_includes run.out, "4 runs, 21 assertions, 3 failures, 0 errors"
    assert_match(/the list.\nExpected the block to make at most 2 queries, but it made 3:\n  2 x SELECT authors.*\n +at models.rb:8/, run.out)
    assert_match(/Book#author is loaded for each of 2 records. Add preload\(:author\).*\n +at models.rb:8\n +from .*tests.rb:\d+/, run.out)
    assert_match(/allocate at most 99 objects, but it allocated 1\d\d/, run.out)
    assert_match(/BookTest#test_loop \[.*tests.rb:\d+\]/, run.out)
  end

  def test_rspec
    run = run_tests(<<~RUBY)
      require "rspec/autorun"
      require "paceline/rspec"
      RSpec.describe Book do
        it("keeps") { expect { Book.preload(:author).authors }.to make_queries_at_most(2).and make_no_n_plus_one }
        it("allocates little") { expect { 1 + 1 }.to allocate_at_most(0) }
        it("can be negated") { expect { Book.authors }.not_to make_no_n_plus_one }
        it("queries") { expect { Book.authors }.to make_queries_at_most(2) }
        it("loops") { expect { Book.authors }.to make_no_n_plus_one }
        it("allocates") { expect { Array.new(100) { Object.new } }.to allocate_at_most(99) }
        it("has no block") { expect(Book.authors).to make_no_n_plus_one }
      end
    RUBY

    assert_includes run.out, "7 examples, 4 failures"
    assert_match(/but it made 3:.*Add preload\(:author\).*but it allocated 101.*this needs a block/m, run.out)
  end

  private

  # Without Bundler, Minitest would load the plugins of any other version that Ruby comes with.
  def run_tests(code)
    write("models.rb", MODELS)
    execute(RbConfig.ruby, "-I#{ROOT}/lib", write("tests.rb", "require_relative 'models'\n#{code}"), env: {"MT_NO_PLUGINS" => "1"}).tap do |run|
      assert_equal 1, run.status, run.to_s
    end
  end
end
