class ApplicationRecord < ActiveRecord::Base
  primary_abstract_class

  # Arel picks the case-insensitive form of LIKE for each database.
  def self.containing(column, query)
    terms = query.split.first(8)
    return none if terms.empty?

    terms.reduce(all) do |scope, term|
      scope.where(arel_table[column].matches("%#{sanitize_sql_like(term, "!")}%", "!"))
    end
  end
end
