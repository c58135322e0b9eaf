Rails.application.routes.draw do
  root "topics#index"

  resource :session, only: %i[new create destroy]
  resource :search, only: :show
  resources :users, only: :show, param: :login
  resources :categories, only: %i[index show]
  resources :attachments, only: :show

  resources :topics, only: %i[show new create] do
    resources :posts, only: :create
  end

  resources :posts, only: %i[show edit update] do
    resources :revisions, only: :index
  end

  resources :drafts, except: :show do
    resource :publication, only: :create
  end

  namespace :api, defaults: {format: :json} do
    resources :topics, only: %i[index show] do
      resources :posts, only: :create
    end
    resources :posts, only: :show
  end

  draw :pitfalls if ENV["FORUM_PITFALLS"].present?

  get "up" => "rails/health#show", :as => :rails_health_check
end
