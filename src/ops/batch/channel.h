#pragma once

#include <optional>
#include <string>

namespace moulage::ops::batch {

/// One end of the socket between a batch and a worker.
class Channel {
 public:
  enum class Kind : char { Job = 'j', Progress = 'p', Outcome = 'o' };
  struct Message {
    Kind kind;
    std::string body;
  };

  explicit Channel(int descriptor) : descriptor_(descriptor) {}
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  /// If the other end has gone, the next receive() says so.
  void send(Kind kind, const std::string& body) const;
  /// Waits for the next message. None: the other end has gone.
  [[nodiscard]] std::optional<Message> receive() const;

  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

}  // namespace moulage::ops::batch
