module ApplicationCable
  class Connection < ActionCable::Connection::Base
    identified_by :session_id

    def connect
      self.session_id = Session.where(id: cookies.signed[:session_id]).pick(:id) || reject_unauthorized_connection
    end
  end
end
