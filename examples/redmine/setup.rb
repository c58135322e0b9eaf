# frozen_string_literal: true

# Fills a copy of a new Redmine's database: the accounts of accounts.csv, a
# project and 300 issues with comments. Paceline runs it, never on the original.
require "csv"

abort "Run this through paceline.yml, so that it writes to a copy." unless defined?(PacelineProbe)

random = Random.new(1)
vocabulary = %w[cache index query worker thread page form report export import login search filter limit queue build]
words = ->(count) { Array.new(count) { vocabulary.sample(random: random) }.join(" ") }

Redmine::DefaultData::Loader.load("en") if Redmine::DefaultData::Loader.no_data?
Setting.rest_api_enabled = "1"
Setting.login_required = "1"
Setting.notified_events = []

ActiveRecord::Base.transaction do
  project = Project.create!(name: "Lab", identifier: "lab", description: words.call(40), trackers: Tracker.all,
    enabled_module_names: %w[issue_tracking time_tracking news wiki])
  role = Role.find_by!(name: "Reporter")
  role.update!(assignable: true)

  users = CSV.read(File.join(__dir__, "accounts.csv"), headers: true).map do |row|
    user = User.new(firstname: "Account", lastname: row["login"], mail: "#{row["login"]}@example.com", language: "en")
    user.login = row["login"]
    user.password = row["password"]
    user.save!
    Token.create!(user: user, action: "api").update_column(:value, row["key"])
    Member.create!(project: project, user: user, roles: [role])
    user
  end

  300.times do
    issue = Issue.create!(project: project, tracker: project.trackers.to_a.sample(random: random),
      author: users.sample(random: random), assigned_to: users.sample(random: random),
      subject: words.call(6), description: "*#{words.call(3)}*\n\n#{words.call(60)}")
    random.rand(3).times { Journal.create!(journalized: issue, user: users.sample(random: random), notes: words.call(25)) }
  end
end
